import { once } from "node:events";
import { createApp } from "../../server/app.js";
import { listen } from "../../server/listen.js";
import { command } from "../command.js";
import { integer, text, withDefault } from "../flag.js";
import { withModels } from "../open-models.js";
import { prmFlags, solverFlags } from "../shared-flags.js";
import { print } from "../terminal.js";

/** How long running requests get to finish once the server is told to stop. */
const GRACE_MS = 10_000;

export const serveCommand = command({
  usage: "serve",
  description: "Run the HTTP service",
  flags: {
    port: withDefault(8710, integer("the port to listen on; 0 takes a free one", 0, 65_535)),
    host: withDefault("127.0.0.1", text("address", "the address to listen on")),
    apiKey: text("key", "a bearer key that /verify and /solve then require"),
    ...prmFlags,
    ...solverFlags,
  },
  run: (settings, _args, signal) =>
    withModels(settings, async (models) => {
      const app = createApp({ models, apiKey: settings.apiKey, report: console.error });
      const { server, url } = await listen(app, settings.host, settings.port);
      print(`Stepwise is listening on ${url}, with the PRM ${models.verifier.id}.`);

      if (!signal.aborted) await once(signal, "abort");
      const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await once(server.close(), "close");
      clearTimeout(deadline);
    }),
});
