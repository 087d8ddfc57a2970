import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { classes } from "./text";

export interface Labelled {
  label: string;
  hint?: ComponentChildren;
  /** The label is then only spoken. */
  hideLabel?: boolean;
}

interface Control<T> extends Labelled {
  value: T;
  onChange: (value: T) => void;
  disabled?: boolean;
  required?: boolean;
}

interface FieldProps extends Labelled {
  /** Spread the argument onto the control, which ties it to its label and hint. */
  children: (tie: { id: string; "aria-describedby"?: string }) => ComponentChildren;
}

export function Field({ label, hint, hideLabel, children }: FieldProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id} class={classes(hideLabel && "sr-only")}>
        {label}
      </label>
      {children({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface TextProps extends Control<string> {
  type?: "text" | "date" | "password" | "search";
  placeholder?: string;
  /** Makes it a text area. */
  rows?: number;
}

export function TextField({ label, hint, hideLabel, onChange, type = "text", rows, ...rest }: TextProps) {
  const onInput = (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value);
  return (
    <Field {...{ label, hint, hideLabel }}>
      {(tie) =>
        rows ? (
          <textarea {...tie} {...rest} rows={rows} onInput={onInput} />
        ) : (
          <input {...tie} {...rest} type={type as "text"} autocomplete="off" onInput={onInput} />
        )
      }
    </Field>
  );
}

interface Bounds {
  min?: number;
  max?: number;
  step?: number | "any";
}

/** Its value is null while it is empty. */
export function NumberField(props: Control<number | null> & Bounds & { placeholder?: string }) {
  const { label, hint, hideLabel, value, onChange, ...rest } = props;
  // Written only when the number differs, so that a half-typed "1." or "-" is left alone.
  const show = (input: HTMLInputElement | null) => {
    if (input && !Object.is(input.valueAsNumber, value ?? NaN)) input.value = String(value ?? "");
  };
  return (
    <Field {...{ label, hint, hideLabel }}>
      {(tie) => (
        <input
          {...tie}
          {...rest}
          ref={show}
          type="number"
          onInput={({ currentTarget }) =>
            onChange(currentTarget.value === "" ? null : currentTarget.valueAsNumber)
          }
        />
      )}
    </Field>
  );
}

export function Slider({ label, hint, hideLabel, onChange, ...rest }: Control<number> & Bounds) {
  return (
    <Field {...{ label, hint, hideLabel }}>
      {(tie) => (
        <div class="slider">
          <input
            {...tie}
            {...rest}
            type="range"
            onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
          />
          <b aria-hidden="true">{rest.value}</b>
        </div>
      )}
    </Field>
  );
}

export type Option<T extends string> = T | { value: T; label: string };

const labelled = <T extends string>(option: Option<T>) =>
  typeof option === "string" ? { value: option, label: option } : option;

interface Choice<T extends string> extends Control<T> {
  options: readonly Option<T>[];
}

/** `none` labels a first option whose value is "". */
export function SelectField<T extends string>(props: Choice<T> & { none?: string }) {
  const { label, hint, hideLabel, options, none, onChange, ...rest } = props;
  return (
    <Field {...{ label, hint, hideLabel }}>
      {(tie) => (
        <select {...tie} {...rest} onChange={(event) => onChange(event.currentTarget.value as T)}>
          {none !== undefined && <option value="">{none}</option>}
          {options.map(labelled).map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

/** Radio buttons side by side, for a few short choices or a view's tabs. */
export function Segmented<T extends string>({
  label,
  hideLabel,
  options,
  value,
  onChange,
  disabled,
}: Choice<T>) {
  const name = useId();
  return (
    <fieldset class="field" disabled={disabled}>
      <legend class={classes(hideLabel && "sr-only")}>{label}</legend>
      <div class="segmented">
        {options.map(labelled).map((option) => (
          <label key={option.value}>
            <input
              type="radio"
              name={name}
              checked={option.value === value}
              onChange={() => onChange(option.value)}
            />
            <span>{option.label}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function Checkbox({ label, hint, hideLabel, value, onChange, disabled }: Control<boolean>) {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={value}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span class={classes(hideLabel && "sr-only")}>
        {label} {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

export function Form(props: { onSubmit: () => unknown; class?: string; children: ComponentChildren }) {
  return (
    <form class={props.class ?? "stack"} onSubmit={(event) => (event.preventDefault(), props.onSubmit())}>
      {props.children}
    </form>
  );
}
