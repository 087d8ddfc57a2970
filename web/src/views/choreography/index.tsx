import "./choreography.css";

import type { ViewProps } from "../../router";
import { NeedsRole } from "../../ui";
import { RoutinePage } from "./RoutinePage";
import { Start } from "./Start";

export default function Choreography({ id, params }: ViewProps) {
  return (
    <NeedsRole role="teacher">{id ? <RoutinePage key={id} id={id} /> : <Start params={params} />}</NeedsRole>
  );
}
