// The peer of benchmarks/api_speed.py: @neo4j/graphql on the same database, with no access control.
import { createServer } from "node:http";
import { Neo4jGraphQL } from "@neo4j/graphql";
import { createYoga } from "graphql-yoga";
import neo4j from "neo4j-driver";

const typeDefs = `
  type Entity @node {
    id: String!
    name: String!
    level: String
    timing: String
    followers: [Entity!]! @relationship(type: "FOLLOWED_BY", direction: OUT)
    leaders: [Entity!]! @relationship(type: "FOLLOWED_BY", direction: IN)
    styles: [Entity!]! @relationship(type: "BELONGS_TO_STYLE", direction: OUT)
  }`;
const { NEO4J_URI, NEO4J_PASSWORD } = process.env;
const driver = neo4j.driver(NEO4J_URI, neo4j.auth.basic("neo4j", NEO4J_PASSWORD), { telemetryDisabled: true });
const schema = await new Neo4jGraphQL({ typeDefs, driver }).getSchema();
const context = () => ({ sessionConfig: { database: "neo4j" } });
const server = createServer(createYoga({ schema, context, graphiql: false, logging: false }));
server.listen(0, "127.0.0.1", () => console.error(`http://127.0.0.1:${server.address().port}/graphql`));
