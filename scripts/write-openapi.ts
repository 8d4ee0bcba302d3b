import { writeFileSync } from "node:fs";
import { packagePath } from "../src/core/package-path.js";
import { openApiYaml } from "../src/server/openapi.js";

writeFileSync(packagePath("openapi.yaml"), openApiYaml());
