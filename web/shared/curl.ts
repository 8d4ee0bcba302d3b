/** For a POSIX shell. The key is left to a variable, so the command is safe to share. */
export function curlCommand(url: string, body: object, withKey: boolean): string {
  // JSON leaves these control characters raw, and a terminal would act on them.
  const json = JSON.stringify(body).replace(/\p{Cc}/gu, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
  return [
    `curl ${"stream" in body ? "-N " : ""}${quoted(url)}`,
    "-H 'content-type: application/json'",
    ...(withKey ? ['-H "authorization: Bearer $STEPWISE_API_KEY"'] : []),
    `-d ${quoted(json)}`,
  ].join(" \\\n  ");
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
