/** Asked before parsing, which would take seconds, and gigabytes, over a text of opening brackets. */
export function isNestedOver(json: string, levels: number): boolean {
  for (let at = 0, depth = 0, isInString = false; at < json.length; at++) {
    const character = json[at];
    if (character === '"') isInString = !isInString;
    else if (isInString) at += character === "\\" ? 1 : 0;
    else if (character === "]" || character === "}") depth--;
    else if ((character === "[" || character === "{") && ++depth > levels) return true;
  }
  return false;
}
