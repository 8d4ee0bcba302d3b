import { messageOf, StepwiseError } from "../core/errors.js";

export function isParquet(bytes: Buffer): boolean {
  return bytes.toString("latin1", 0, 4) === "PAR1";
}

/** The rows as JSON would give them: 64-bit integers become numbers. */
export async function readParquet(bytes: Buffer, path: string): Promise<unknown[]> {
  // The codecs compile WebAssembly as they load, which no other command should wait for.
  const [{ parquetReadObjects, toJson }, { compressors }] = await Promise.all([
    import("hyparquet"),
    import("hyparquet-compressors"),
  ]);
  try {
    const rows = await parquetReadObjects({ file: new Uint8Array(bytes).buffer, compressors });
    return rows.map((row) => toJson(row));
  } catch (cause) {
    const message = `${path} cannot be read as Parquet (${messageOf(cause)}). Copy or download it again.`;
    throw new StepwiseError("invalid_data", message, { cause });
  }
}
