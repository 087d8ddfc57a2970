import type { ViewProps } from "../../router";
import { NeedsRole } from "../../ui";
import { Roster } from "./Roster";
import { StudentPage } from "./StudentPage";
import "./students.css";

export default function Students({ id, params }: ViewProps) {
  return (
    <NeedsRole role="teacher">
      {id ? <StudentPage key={id} id={id} params={params} /> : <Roster params={params} />}
    </NeedsRole>
  );
}
