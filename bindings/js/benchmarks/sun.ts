import { DirectionalLight, Vector3, type PerspectiveCamera, type Scene } from "three";

const DIRECTION = new Vector3(0.4, 0.8, 0.3).normalize();

/** Adds a sun whose shadow covers the nearer half of the camera's range. Returns what moves it with the camera. */
export function addSun(scene: Scene, camera: PerspectiveCamera): () => void {
  const sun = Object.assign(new DirectionalLight(), { castShadow: true });
  const radius = camera.far / 4;
  Object.assign(sun.shadow.camera, { left: -radius, right: radius, bottom: -radius, top: radius, far: 4 * radius });
  scene.add(sun, sun.target);
  return () => {
    camera.getWorldDirection(sun.target.position).multiplyScalar(radius).add(camera.position);
    sun.position.copy(sun.target.position).addScaledVector(DIRECTION, 2 * radius);
  };
}
