import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { classes } from "./text";

export interface ButtonProps {
  kind?: "primary" | "plain" | "quiet" | "danger";
  small?: boolean;
  icon?: LucideIcon;
  /** The spoken name and tooltip. A button with only an icon needs one. */
  label?: string;
  /** Makes it a link. */
  href?: string;
  submit?: boolean;
  /** Makes it a toggle. */
  pressed?: boolean;
  busy?: boolean;
  disabled?: boolean;
  onClick?: () => unknown;
  class?: string;
  children?: ComponentChildren;
}

export function Button({ kind = "plain", icon: Icon, label, children, busy, onClick, ...rest }: ButtonProps) {
  const shared = {
    class: classes("button", kind, rest.small && "small", children == null && "icon-only", rest.class),
    "aria-label": label,
    title: label,
  };
  const content = (
    <>
      {Icon && <Icon size={rest.small ? 16 : 18} aria-hidden="true" />}
      {children}
    </>
  );
  if (rest.href) {
    return (
      <a {...shared} href={rest.href} onClick={() => onClick?.()}>
        {content}
      </a>
    );
  }
  return (
    <button
      {...shared}
      type={rest.submit ? "submit" : "button"}
      disabled={rest.disabled}
      // A busy button is not disabled, which would drop the keyboard's focus.
      aria-disabled={busy || undefined}
      aria-pressed={rest.pressed}
      onClick={(event) => (busy ? event.preventDefault() : onClick?.())}
    >
      {content}
    </button>
  );
}
