import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  // heed is a link to a directory outside this one, which has a three.js of its own.
  resolve: { dedupe: ["three"] },
  server: { host: "localhost", fs: { allow: [".", "../bindings/js/dist"] } },
  build: { chunkSizeWarningLimit: 1000 },
});
