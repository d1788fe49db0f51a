import { parsedObject } from "../repo/json.ts";
import { decodeText } from "../repo/text.ts";

const PATIENCE_MS = 1500;
const MAY_BE_WHOLE = /\}[\s\0]*$/;

/** Standard input, up to its end, the end of a JSON object or a deadline: a host need not close it. */
export async function readHookInput(): Promise<string> {
  const chunks: Uint8Array[] = [];
  const text = (): string => decodeText(Buffer.concat(chunks));
  const read = async (): Promise<void> => {
    for await (const chunk of Bun.stdin.stream()) {
      chunks.push(chunk);
      if (MAY_BE_WHOLE.test(String.fromCharCode(...chunk.subarray(-16))) && parsedObject(text())) return;
    }
  };
  await Promise.race([read(), Bun.sleep(PATIENCE_MS)]);
  return text();
}
