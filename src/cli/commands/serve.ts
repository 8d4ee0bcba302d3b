import { once } from "node:events";
import { isClosed } from "../../server/access.js";
import { createApp } from "../../server/app.js";
import { listen } from "../../server/listen.js";
import { ResponseStore } from "../../server/openai/responses/store.js";
import { VersionedPrm } from "../../training/versions/versioned-prm.js";
import { trainingFlags, withTraining } from "../background-training.js";
import { command } from "../command.js";
import { integer, text, toggle, withDefault } from "../flag.js";
import { withAllModels } from "../open-models.js";
import { prmFlags, solverFlags } from "../shared-flags.js";
import { notify, print } from "../terminal.js";

/** How long running requests get to finish once the server is told to stop. */
const GRACE_MS = 10_000;

export const serveCommand = command({
  usage: "serve",
  description: "Run the HTTP service",
  flags: {
    port: withDefault(8710, integer("the port to listen on; 0 takes a free one", 0, 65_535)),
    host: withDefault("127.0.0.1", text("address", "the address to listen on")),
    apiKey: text(
      "key",
      "a bearer key for /verify, /solve and /v1. Once any key is set, a route without one is closed",
    ),
    feedbackKey: text("key", "a bearer key for /feedback"),
    adminKey: text("key", "a bearer key for /prms, /training/runs and /feedback"),
    storeResponses: toggle("hold the conversations of /v1/responses in memory, for previous_response_id"),
    ...prmFlags,
    ...solverFlags,
    ...trainingFlags,
  },
  run: (settings, _args, signal) =>
    withAllModels(settings, async ({ prms, solvers, verifier }) => {
      const keys = { api: settings.apiKey, feedback: settings.feedbackKey, admin: settings.adminKey };
      if (isClosed("api", keys))
        notify("/verify, /solve and /v1 are closed, as other keys are set. Give --api-key too.");
      for (const prm of prms.all) if (prm instanceof VersionedPrm) await follow(prm);

      await withTraining(settings, prms, async (training) => {
        const responses = new ResponseStore({ conversations: settings.storeResponses });
        const services = { prms, solvers, responses, ...training };
        const app = createApp({ services, keys, report: console.error });
        const { server, url } = await listen(app, settings.host, settings.port);
        print(`Stepwise is listening on ${url}, with the PRM ${verifier.id}.`);

        if (!signal.aborted) await once(signal, "abort");
        const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
        await once(server.close(), "close");
        clearTimeout(deadline);
      });
    }),
});

async function follow(prm: VersionedPrm): Promise<void> {
  for (const folder of await prm.store.otherHistories().catch(() => [])) {
    notify(
      `The versions in ${folder} come from another ${prm.store.name}. To serve one, give its folder as --prm.`,
    );
  }
  for (const { version, error } of (await prm.store.list().catch(() => undefined))?.unreadable ?? [])
    notify(`${prm.name}@${version} cannot be served. ${error.message}`);
  prm.follow();
}
