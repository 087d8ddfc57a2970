export * from "./client";
export * from "./entities";
export * from "./files";
export * from "./hooks";
export * from "./jobs";
export { useViewer, type Role } from "./viewer";
