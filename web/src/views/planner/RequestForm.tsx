import { useEffect, useState } from "preact/hooks";
import { useEntity, useViewer } from "../../api";
import { setParams } from "../../router";
import { Card, Field, MovePicker, NumberField, Segmented, SelectField } from "../../ui";
import { useClasses, useLevels, useStudents } from "../students/data";

const TERM = 8;
const TYPING_MILLISECONDS = 400;

export function requestOf(params: URLSearchParams) {
  const number = (name: string) => Number(params.get(name)) || null;
  const learner = params.get("student");
  return {
    move: params.get("move"),
    learner,
    classId: learner ? null : params.get("class"),
    minutes: Math.round(number("minutes") ?? 45),
    lessons: Math.round(number("lessons") ?? 1),
    level: params.get("level"),
    maxLoad: number("ceiling"),
  };
}

/** `locked` while the plan has edits, which a new request would leave behind. */
export function RequestForm({ request, locked }: { request: ReturnType<typeof requestOf>; locked: boolean }) {
  const move = useEntity(request.move).data;
  const levels = useLevels(move?.styles[0]?.id);
  const isTerm = request.lessons > 1;
  const whom = request.learner ?? request.classId ?? "";
  return (
    <Card class="no-print">
      <fieldset class="planner-request" disabled={locked} aria-label="What to plan">
        <MovePicker
          label="Target move"
          value={request.move ? move : null}
          onChange={(picked) => setParams({ move: picked?.id, level: null })}
        />
        {useViewer().can("teacher") && <Whom value={whom} />}
        {!whom && levels.length > 0 && (
          <SelectField
            label="They know"
            none="Nothing yet"
            options={levels.map((level) => ({ value: level, label: `Up to ${level}` }))}
            value={request.level ?? ""}
            onChange={(level) => setParams({ level })}
          />
        )}
        <Typed label="Minutes" name="minutes" value={request.minutes} min={10} max={240} />
        <Typed
          label="Load ceiling"
          name="ceiling"
          value={request.maxLoad}
          min={20}
          max={100}
          placeholder="Usual"
        />
        <Segmented
          label="Plan"
          options={["One lesson", "A term"]}
          value={isTerm ? "A term" : "One lesson"}
          onChange={(span) => setParams({ lessons: span === "A term" ? TERM : null })}
        />
        {isTerm && <Typed label="Lessons" name="lessons" value={request.lessons} min={2} max={52} />}
      </fieldset>
      {locked && <small>Save or discard your edits to change what is planned.</small>}
    </Card>
  );
}

function Whom({ value }: { value: string }) {
  const groups = { Classes: useClasses().data ?? [], Students: useStudents().data ?? [] };
  const choose = (id: string) =>
    setParams({
      student: id.startsWith("learner:") ? id : null,
      class: id.startsWith("class:") ? id : null,
      level: null,
    });
  return (
    <Field label="For">
      {(tie) => (
        <select {...tie} value={value} onChange={(event) => choose(event.currentTarget.value)}>
          <option value="">Anyone</option>
          {Object.entries(groups)
            .filter(([, members]) => members.length)
            .map(([label, members]) => (
              <optgroup key={label} label={label}>
                {members.map(({ id, name }) => (
                  <option key={id} value={id}>
                    {name}
                  </option>
                ))}
              </optgroup>
            ))}
        </select>
      )}
    </Field>
  );
}

interface TypedProps {
  label: string;
  name: string;
  value: number | null;
  min: number;
  max: number;
  placeholder?: string;
}

/** A number that goes into the link once the typing pauses, so that "4" on the way to "45" is no error. */
function Typed({ name, value, ...field }: TypedProps) {
  const [typed, setTyped] = useState(value);
  useEffect(() => setTyped(value), [value]);
  useEffect(() => {
    if (typed === value || (typed === null && !field.placeholder)) return;
    const isEarly = typed !== null && typed < field.min;
    const timer = setTimeout(() => setParams({ [name]: typed }), TYPING_MILLISECONDS * (isEarly ? 4 : 1));
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <div class="planner-number">
      <NumberField {...field} value={typed} onChange={setTyped} />
    </div>
  );
}
