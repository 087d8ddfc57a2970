import "@fontsource-variable/figtree";
import "@fontsource-variable/fraunces/soft.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/pickers.css";
import "./styles/components.css";
import "./styles/meters.css";
import "./shell/shell.css";

import { render } from "preact";
import { App } from "./shell/App";

const OLD_BROWSER =
  "This browser is too old for DanceKG. Use Safari 17.4, Firefox 125, Chrome 120 or a later one.";
const isRecent = "groupBy" in Map && "popover" in HTMLElement.prototype && "canParse" in URL;

render(isRecent ? <App /> : <p class="empty">{OLD_BROWSER}</p>, document.getElementById("app")!);
