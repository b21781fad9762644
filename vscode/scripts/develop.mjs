// Makes this folder runnable as it is, for F5.

import { buildAddon, bundle, source } from "./bundle.mjs";

await bundle(source, process.env.SECOND_LOOK_ADDON ?? buildAddon("dev"), { isRelease: false });
