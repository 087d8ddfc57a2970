import { readFileSync } from "node:fs";
import { stripIgnoredCharacters } from "graphql";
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

// The generated graphql() looks an operation up in a map of all of them, which the first view would have to load.
// So each call is replaced by its operation's text, with the fragments that it uses.
let operations;
const inlineOperations = {
  name: "inline-operations",
  apply: "build",
  enforce: "pre",
  buildStart() {
    const generated = readFileSync(new URL("src/api/generated/graphql.ts", import.meta.url), "utf8");
    const documents = generated.matchAll(/new TypedDocumentString\(`(\s*(\w+ \w+)[^`]*)`/g);
    operations = new Map([...documents].map(([, text, name]) => [name, stripIgnoredCharacters(text)]));
  },
  transform: {
    filter: { id: { include: /src\/.*\.tsx?$/, exclude: /generated|node_modules/ } },
    handler(code) {
      return code.replace(/\bgraphql\(\s*`\s*(\w+ \w+)[^`]*`,?\s*\)/g, (_, name) =>
        JSON.stringify(operations.get(name) ?? this.error(`${name} is not generated. Run npm run types.`)),
      );
    },
  },
};

export default defineConfig({
  plugins: [withoutGraphiQLFonts, inlineOperations],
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
      treeshake: { moduleSideEffects: [{ test: /api\/generated/, sideEffects: false }] },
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
