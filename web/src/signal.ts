import { useLayoutEffect, useState } from "preact/hooks";

/** One value that the whole app shares. `use()` redraws a component when it changes. */
export function signal<T>(value: T) {
  const listeners = new Set<(value: T) => void>();
  return {
    get: () => value,
    set(next: T) {
      value = next;
      for (const listener of listeners) listener(next);
    },
    use(): T {
      const [seen, setSeen] = useState(value);
      useLayoutEffect(() => {
        setSeen(value);
        listeners.add(setSeen);
        return () => void listeners.delete(setSeen);
      }, []);
      return seen;
    },
  };
}
