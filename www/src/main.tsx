import { render } from "preact";
import { App } from "./App.tsx";
import { closeFileOnBack } from "./state/back.ts";
import { workOffline } from "./state/offline.ts";
import { openServed } from "./state/opening.ts";

openServed();
render(<App />, document.getElementById("app")!);
closeFileOnBack();
if (import.meta.env.PROD) addEventListener("load", () => void workOffline());
