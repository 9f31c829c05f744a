// A seeded scene with all that decides what three.js draws. Two of one seed stay identical, frame after frame.
import type { Attachment } from "heed/three";
import * as THREE from "three";
import { createRng } from "../../benchmarks/field.ts";

const box = new THREE.BoxGeometry(2, 2, 2);

/** Counts what three.js does, through objects that heed does not look at. */
export interface WorkCounts {
  visitedCount: number;
  multiplyCount: number;
}

export class RandomScene {
  readonly scene = new THREE.Scene();
  readonly rig = new THREE.Group();
  readonly camera = new THREE.PerspectiveCamera(60, 1.5, 0.5, 70);
  readonly minimap = new THREE.OrthographicCamera(-15, 15, 10, -10, 1, 80);
  readonly headset = new THREE.ArrayCamera([0, 1].map(() => new THREE.PerspectiveCamera(60, 0.75, 0.5, 70)));
  readonly walls: THREE.Mesh<THREE.BufferGeometry, THREE.Material>[] = [];
  readonly meshes: THREE.Mesh[] = [];
  readonly work: WorkCounts = { visitedCount: 0, multiplyCount: 0 };
  readonly random: () => number;
  readonly materials = [0xff4040, 0x40ff40, 0x4040ff].map((color) => new THREE.MeshLambertMaterial({ color }));
  readonly groups: THREE.Object3D[] = [this.scene];
  readonly #glass = new THREE.MeshBasicMaterial({ color: 0xffff00, transparent: true, opacity: 0.5 });
  readonly #xRay = new THREE.MeshBasicMaterial({ color: 0xff00ff, depthTest: false });
  readonly #mixers: THREE.AnimationMixer[] = [];
  readonly #lights: (THREE.DirectionalLight | THREE.SpotLight | THREE.PointLight)[];
  readonly #instances = new THREE.InstancedMesh(new THREE.BoxGeometry(2, 2, 2, 3, 3, 3), this.materials[0], 32);
  /** A subtree that `declareStatic` declares static, apart from the door. */
  readonly #level = new THREE.Group();
  readonly #door: THREE.Mesh;
  /** Meshes that begin with `Object3D.static` on. */
  readonly #flagged: THREE.Mesh[];

  constructor(seed: number) {
    this.random = createRng(seed);
    const { scene, camera } = this;
    const ground = new THREE.Mesh(new THREE.BoxGeometry(200, 1, 200), this.materials[1]);
    ground.position.y = -2;
    ground.receiveShadow = true;
    const sun = new THREE.DirectionalLight(0xffffff, 1);
    Object.assign(sun.shadow.camera, { left: -25, right: 25, top: 25, bottom: -25 }).layers.enable(3);
    sun.position.set(30, 25, 10);
    this.#lights = [sun, new THREE.SpotLight(0xffffff, 300, 50, 0.9), new THREE.PointLight(0xffffff, 150, 25)];
    for (const light of this.#lights) {
      light.castShadow = true;
      light.shadow.mapSize.set(64, 64);
    }
    const held = new THREE.Mesh(box, this.materials[2]);
    held.position.set(4, -3, -9);
    scene.add(ground, new THREE.AmbientLight(0xffffff, 0.4), ...this.#lights, this.rig.add(camera.add(held)));
    this.minimap.rotation.x = -Math.PI / 2;
    for (let i = 0; i < 12; i++) {
      const group = new THREE.Group();
      group.position.set(this.randomBetween(-9, 9), 0, this.randomBetween(-9, 9));
      group.rotation.y = this.randomBetween(0, 6);
      this.pick(this.groups).add(group);
      this.groups.push(group);
    }
    for (let i = 0; i < 200; i++) this.#addMesh();
    for (let i = 0; i < 8; i++) this.#addWall();
    this.#addOtherKinds();
    this.#addCharacter();
    this.#flagged = Array.from({ length: 10 }, () => Object.assign(this.#createMesh(), { static: true }));
    const rooms = Array.from({ length: 4 }, () => this.scatter(new THREE.Group(), 9));
    for (let i = 0; i < 40; i++) this.pick(rooms).add(this.#createMesh());
    rooms[0].add((this.#door = this.scatter(this.#createMesh(), 9)));
    this.pick(this.groups).add(this.#level.add(...rooms));
    scene.add(...this.#flagged);
  }

  /** Leaves out most of what only `attach` can save, which a software GPU is slow to draw. */
  simplify(): void {
    [this.#level, ...this.#flagged].forEach((object) => object.removeFromParent());
    this.#instances.count = 3;
  }

  declareStatic(attachment: Attachment): void {
    attachment.setStatic(this.#level);
    attachment.setStatic(this.#door, false);
  }

  randomBetween(low: number, high: number): number {
    return low + this.random() * (high - low);
  }

  pick<T>(items: readonly T[]): T {
    return items[Math.floor(this.random() * items.length)];
  }

  scatter<T extends THREE.Object3D>(object: T, range = 55): T {
    object.position.set(this.randomBetween(-range, range), this.randomBetween(0, 4), this.randomBetween(-range, range));
    object.rotation.y = this.randomBetween(0, 6);
    return object;
  }

  /** Moves the cameras and the lights. */
  moveCameras(): void {
    this.scatter(this.rig, 20).position.y = 2;
    this.scatter(this.#lights[1], 20).position.y = 15;
    this.scatter(this.#lights[2], 20).position.y = 6;
    this.minimap.position.set(this.randomBetween(-30, 30), 40, this.randomBetween(-30, 30));
    this.rig.updateMatrix();
    // As in XR, the eyes have no parent, and the rig is only in their world matrices.
    [this.headset, ...this.headset.cameras].forEach((eye, i) => {
      eye.matrixWorld.makeRotationY([0, 0.2, -0.2][i]).premultiply(this.rig.matrix);
      eye.matrixWorldInverse.copy(eye.matrixWorld).invert();
      eye.matrixWorldAutoUpdate = false;
      if (i > 0) eye.viewport = new THREE.Vector4(48 * (i - 1), 0, 48, 64);
    });
  }

  /** Runs one frame of a game that does everything, and tells `attachment` of changes to what is static. */
  step(attachment?: Attachment): void {
    this.moveCameras();
    for (const mixer of this.#mixers) mixer.update(0.13);
    for (const mesh of this.meshes.slice(0, 5)) mesh.position.x += 1.5;
    this.#door.rotation.y += 0.3;
    this.#changeLevel(attachment);
    this.pick(this.#listInstanceChanges())();
    const changes = this.#listChanges();
    for (let i = 0; i < 12; i++) {
      this.pick(changes)(this.pick(this.meshes), this.pick(this.groups.slice(1)), this.pick(this.walls));
    }
  }

  #changeLevel(attachment: Attachment | undefined): void {
    const room = this.pick(this.#level.children);
    const part = this.pick([room, ...room.children]);
    const changeAndReturn = this.pick([
      () => this.scatter(part, 25),
      () => this.#level.add(this.#createMesh()).children.at(-1),
      () => (part === room ? undefined : part.removeFromParent()),
      () => (part === room ? undefined : this.pick(this.#level.children).add(part).children.at(-1)),
      () => void (part.visible = !part.visible),
      () => void (this.scatter(this.pick(this.#flagged), 25).static = false),
    ]);
    const changed = changeAndReturn();
    if (changed) attachment?.refresh(changed);
  }

  #listInstanceChanges(): (() => unknown)[] {
    const instances = this.#instances;
    return [
      () => (instances.count = Math.floor(this.randomBetween(26, 32))),
      () => this.scatter(instances, 20),
      () => this.#scatterInstances(),
      () => instances.computeBoundingSphere(),
      () => undefined,
    ];
  }

  #scatterInstances(): void {
    const instances = this.#instances;
    for (let i = 0; i < instances.instanceMatrix.count; i++) {
      const { position, quaternion, scale } = this.scatter(new THREE.Object3D(), 30);
      instances.setMatrixAt(i, new THREE.Matrix4().compose(position, quaternion, scale.setX(this.randomBetween(0, 3))));
      instances.setColorAt(i, new THREE.Color(this.random(), this.random(), this.random()));
    }
    for (const attribute of [instances.instanceMatrix, instances.instanceColor]) {
      if (attribute) attribute.needsUpdate = true;
    }
  }

  #listChanges(): ((mesh: THREE.Mesh, group: THREE.Object3D, wall: RandomScene["walls"][0]) => unknown)[] {
    const scattered = () => this.scatter(new THREE.Object3D(), 25);
    const matrix = () => new THREE.Matrix4().setPosition(scattered().position);
    return [
      (mesh) => this.scatter(mesh, 25),
      (mesh) => (mesh.position[this.pick(["x", "y", "z"] as const)] += 9),
      (mesh) => (mesh.scale[this.pick(["x", "y", "z"] as const)] = this.randomBetween(-3, 12)),
      (mesh) => (mesh.rotation[this.pick(["x", "y", "z"] as const)] += 1),
      (mesh) => (mesh.visible = !mesh.visible),
      (mesh) => (mesh.frustumCulled = !mesh.frustumCulled),
      (mesh) => (mesh.castShadow = !mesh.castShadow),
      (mesh) => mesh.layers.set(this.pick([0, 3])),
      (mesh) => (mesh.material = this.pick([this.#glass, this.#xRay, ...this.materials])),
      (mesh) => (mesh.geometry = box.clone().translate(this.randomBetween(-30, 30), 0, 0)),
      (mesh) => mesh.geometry !== box && mesh.geometry.translate(0, 0, 20),
      (mesh) => (mesh.pivot = mesh.pivot ? null : new THREE.Vector3(8, 0, 0)),
      (mesh) => (mesh.matrixAutoUpdate = !mesh.matrixAutoUpdate),
      (mesh) => (mesh.matrixWorldAutoUpdate = !mesh.matrixWorldAutoUpdate),
      (mesh) => mesh.matrix.copy(matrix()),
      (mesh) => mesh.matrixWorld.copy(matrix()),
      (mesh) => mesh.removeFromParent(),
      (mesh, group) => group.add(mesh),
      (mesh, group) => group.attach(mesh),
      (mesh) => mesh.add(this.#addMesh()),
      (mesh) => mesh.clear(),
      (mesh) => {
        mesh.position.y += 50;
        mesh.updateMatrixWorld();
        mesh.position.y -= 50;
      },
      (_, group) => (group.position.x += this.randomBetween(-5, 5)),
      (_, group) => (group.visible = this.random() < 0.8),
      (_, group) => (group.renderOrder = this.pick([0, 1])),
      (_, group) => (group.matrixAutoUpdate = !group.matrixAutoUpdate),
      (_, group) => group.matrixWorld.copy(matrix()),
      (_, group) => group.children.reverse(),
      (_, group) => this.scene.add(group),
      (_, __, wall) => this.scatter(wall, 25),
      (_, __, wall) => (wall.visible = !wall.visible),
      (_, __, wall) => (wall.material = this.pick([this.#glass, ...this.materials])),
      (_, __, wall) => wall.layers.set(this.pick([0, 0, 3])),
      (_, __, wall) => (wall.parent ? wall.removeFromParent() : this.scene.add(wall)),
      (_, __, wall) => wall.geometry.scale(0.7, 1, 1),
      () => (this.scene.matrixAutoUpdate = !this.scene.matrixAutoUpdate),
      () => (this.scene.matrixWorldAutoUpdate = this.random() < 0.8),
      () => this.#mixers.length < 3 && this.#addCharacter(),
      () => {
        this.#instances.setMatrixAt(0, matrix());
        this.#instances.instanceMatrix.needsUpdate = true;
        this.#instances.computeBoundingSphere();
      },
    ];
  }

  #createMesh(): THREE.Mesh {
    const mesh = this.scatter(new THREE.Mesh(box, this.pick(this.materials)));
    const { layers, matrixWorld } = mesh;
    layers.test = (other) => ++this.work.visitedCount > 0 && THREE.Layers.prototype.test.call(layers, other);
    matrixWorld.multiplyMatrices = (a, b) => {
      this.work.multiplyCount++;
      return THREE.Matrix4.prototype.multiplyMatrices.call(matrixWorld, a, b);
    };
    mesh.castShadow = this.random() < 0.7;
    mesh.receiveShadow = true;
    return mesh;
  }

  #addMesh(): THREE.Mesh {
    const mesh = this.#createMesh();
    this.pick(this.groups).add(mesh);
    this.meshes.push(mesh);
    return mesh;
  }

  #addWall(): void {
    const wall = this.scatter(new THREE.Mesh(new THREE.BoxGeometry(16, 14, 1), this.materials[2]), 30);
    wall.receiveShadow = true;
    this.walls.push(wall);
    this.scene.add(wall);
  }

  #addOtherKinds(): void {
    const batch = new THREE.BatchedMesh(12, 24, 36, this.materials[2].clone());
    const shape = batch.addGeometry(box);
    for (let i = 0; i < 12; i++) {
      const matrix = new THREE.Matrix4().setPosition(this.scatter(new THREE.Object3D(), 12).position);
      batch.setMatrixAt(batch.addInstance(shape), matrix);
    }
    this.#scatterInstances();
    this.#instances.material = this.materials[0].clone();
    this.#instances.castShadow = batch.castShadow = true;
    const spriteMaterial = new THREE.SpriteMaterial({ color: 0x00ffff });
    const others: THREE.Object3D[] = [this.#instances, batch, new THREE.Line(box), new THREE.Points(box)];
    for (let i = 0; i < 6; i++) {
      const lod = new THREE.LOD();
      this.materials.forEach((material, level) => {
        lod.addLevel(Object.assign(new THREE.Mesh(box, material), { castShadow: true }), 18 * level, 0.3);
      });
      const sprite = new THREE.Sprite(spriteMaterial);
      sprite.center.set(this.randomBetween(-1, 2), 0);
      sprite.scale.set(5, 3, 1);
      others.push(lod, sprite);
    }
    for (const object of others) this.pick(this.groups).add(this.scatter(object, 30));
  }

  /** What a loader gives: a skinned mesh beside its bones, one of which carries a prop. */
  #addCharacter(): void {
    const geometry = new THREE.BoxGeometry(2, 6, 2);
    const length = 4 * geometry.attributes.position.count;
    const weights = Array.from({ length }, (_, i) => Number(i % 4 === 0));
    geometry.setAttribute("skinIndex", new THREE.Uint16BufferAttribute(new Uint16Array(length), 4));
    geometry.setAttribute("skinWeight", new THREE.Float32BufferAttribute(weights, 4));
    const skin = new THREE.SkinnedMesh(geometry, new THREE.MeshBasicMaterial());
    const bone = Object.assign(new THREE.Bone(), { name: "hip" }).add(this.scatter(this.#addMesh(), 4));
    const root = new THREE.Group().add(skin, bone);
    skin.bind(new THREE.Skeleton([bone]));
    const track = new THREE.VectorKeyframeTrack("hip.position", [0, 1], [0, 0, 0, 12, 2, 0]);
    const mixer = new THREE.AnimationMixer(root);
    mixer.clipAction(new THREE.AnimationClip("walk", 1, [track])).play();
    this.#mixers.push(mixer);
    this.scene.add(this.scatter(root, 20));
  }
}
