import "@fontsource-variable/figtree";
import "@fontsource-variable/fraunces/soft.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/components.css";
import "./shell/shell.css";

import { render } from "preact";
import { App } from "./shell/App";

render(<App />, document.getElementById("app")!);
