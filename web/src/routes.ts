import type { ComponentType } from "preact";
import type { ViewProps } from "./router";

/** `#/NAME` shows the default export of its module, which loads when first needed. */
export const VIEWS: Record<string, () => Promise<{ default: ComponentType<ViewProps> }>> = {
  "": () => import("./views/home"),
  choreography: () => import("./views/choreography"),
};
