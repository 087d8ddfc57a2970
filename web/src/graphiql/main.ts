import "@fontsource-variable/figtree";
import "graphiql/style.css";
import "./page.css";

import { createGraphiQLFetcher } from "@graphiql/toolkit";
import { GraphiQL } from "graphiql";
import { createClient } from "graphql-ws";
import { createElement } from "react";
import { createRoot } from "react-dom/client";
import { authorization, socketUrl, token } from "../api/session";

const WELCOME = `# Queries run with your own token. To try another,
# put {"Authorization": "Bearer …"} under Headers.
{
  styleSummaries(first: 5) {
    nodes {
      style { name }
      moves
    }
  }
}
`;

if (token.get()) {
  const fetcher = createGraphiQLFetcher({
    url: "/graphql",
    headers: authorization(),
    enableIncrementalDelivery: false,
    wsClient: createClient({ url: socketUrl(), connectionParams: () => authorization() }),
  });
  const logo = createElement(GraphiQL.Logo, null, createElement("a", { href: "/" }, "DanceKG"));
  createRoot(document.getElementById("app")!).render(
    createElement(GraphiQL, { fetcher, defaultQuery: WELCOME }, logo),
  );
} else {
  location.replace("/");
}
