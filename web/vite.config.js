import { defineConfig } from "vite";

const server = process.env.DANCEKG_URL ?? "http://127.0.0.1:8000";

// GraphiQL's style sheet embeds 300 kB of fonts in data: addresses. Its page uses ours.
const withoutGraphiQLFonts = {
  name: "without-graphiql-fonts",
  enforce: "pre",
  transform: {
    filter: { id: /graphiql\/dist\/style\.css/ },
    handler: (css) => css.replace(/@font-face\s*{[^}]*}/g, ""),
  },
};

export default defineConfig({
  plugins: [withoutGraphiQLFonts],
  build: {
    outDir: "../api/static",
    emptyOutDir: true,
    // The server's content policy refuses fonts in data: addresses.
    assetsInlineLimit: 0,
    // three.js and GraphiQL are large, and load only where they are used.
    chunkSizeWarningLimit: 1200,
    reportCompressedSize: false,
    rolldownOptions: {
      input: ["index.html", "graphiql.html"],
      // GraphiQL's React libraries say "use client", which means nothing in a browser.
      checks: { moduleLevelDirective: false },
    },
    license: { fileName: "licences.txt" },
  },
  server: {
    proxy: {
      "/graphql": { target: server, ws: true },
      "/signin": { target: server },
      "/files": { target: server },
    },
  },
});
