import { defineConfig } from "vite";

const server = process.env.DANCEKG_URL ?? "http://127.0.0.1:8000";

export default defineConfig({
  build: {
    outDir: "../api/static",
    emptyOutDir: true,
    // The server's content policy refuses fonts in data: addresses.
    assetsInlineLimit: 0,
    // three.js and GraphiQL are large, and load only where they are used.
    chunkSizeWarningLimit: 1200,
    reportCompressedSize: false,
    license: { fileName: "licences.txt" },
  },
  server: {
    proxy: { "/graphql": { target: server, ws: true }, "/signin": server, "/files": server },
  },
});
