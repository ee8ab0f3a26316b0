// Starts the page. `src/ui/glue.rs` binds what is put on `glue`.

import { Client } from "./client.ts";
import { Editor } from "./editor.ts";
import { hostPlatform } from "./engine.ts";
import { GeneDesk } from "./gene-desk.ts";
import { chosen, copy, download, dropped, pickFolder } from "./pick.ts";

Object.assign(globalThis, {
  glue: { Client, Editor, GeneDesk, chosen, copy, download, dropped, hostPlatform, pickFolder },
});

const { js = "", wasm = "" } = document.querySelector<HTMLElement>("script[data-wasm]")?.dataset ?? {};
await (await import(js)).default({ module_or_path: wasm });
