import { render } from "preact";
import { App } from "./App.tsx";
import { workOffline } from "./state/offline.ts";
import { openServed } from "./state/opening.ts";

openServed();
render(<App />, document.getElementById("app")!);
if (import.meta.env.PROD) addEventListener("load", () => void workOffline());
