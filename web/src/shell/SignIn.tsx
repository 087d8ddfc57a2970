import { useLayoutEffect, useState } from "preact/hooks";
import { ApiError, dataOf, gql, unreachable, useAction, useLoad } from "../api";
import { setToken } from "../api/session";
import { VIEWER } from "../api/viewer";
import { go } from "../router";
import { Button, ErrorNote, Form, TextField, useTitle } from "../ui";
import { FloorPattern } from "./FloorPattern";
import icon from "./icon.svg";

const signInLink = () => /^#signin=(.+)/.exec(location.hash);

/** Trade the code in a `#signin=CODE` link for a token. */
export function useSignInLink() {
  const [link, setLink] = useState(signInLink);
  useLayoutEffect(() => {
    const onChange = () => setLink((old) => signInLink() ?? old);
    addEventListener("hashchange", onChange);
    return () => removeEventListener("hashchange", onChange);
  }, []);

  async function trade() {
    go("#/", { replace: true });
    const request = {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ code: link?.[1] }),
    };
    const response = await fetch("/signin", request).catch(() => Promise.reject(unreachable()));
    const answer = await response.json().catch(() => ({}));
    setToken(dataOf<string>({ ...answer, data: answer.token }, response.status), { fromLink: true });
  }
  return useLoad(link ? trade : null, [link]);
}

export function SignIn({ error }: { error: Error | undefined }) {
  useTitle("Sign in");
  const [typed, setTyped] = useState("");
  const signIn = useAction(async () => {
    const secret = typed.trim().replace(/^Bearer\s+/i, "");
    if (!/^[!-~]+$/.test(secret)) throw new ApiError("That is not a token. Copy it again, whole and alone.");
    await gql(VIEWER, {}, { secret });
    setToken(secret);
  });
  return (
    <main class="sign-in">
      <div class="sign-in-stage on-stage">
        <FloorPattern />
        <p class="brand">
          <img src={icon} alt="" /> DanceKG
        </p>
        <p class="sign-in-motto">Every figure, what follows it, and how to teach it.</p>
      </div>
      <Form onSubmit={signIn.run}>
        <h1>Come on in</h1>
        <p class="muted">Open the link that DanceKG printed when it started, or paste your token.</p>
        <TextField
          label="Token"
          type="password"
          required
          value={typed}
          onChange={setTyped}
          hint={
            <>
              On the machine that runs DanceKG, <code>dancekg token link</code> prints a new link.
            </>
          }
        />
        <ErrorNote error={signIn.error ?? error} />
        <Button kind="primary" submit busy={signIn.busy}>
          Sign in
        </Button>
      </Form>
    </main>
  );
}
