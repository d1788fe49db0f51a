// What an outside tool says of a checkout. Paths are from its root, and lines count from 1.

interface TrueCall {
  path: string;
  /** Where the called name stands. */
  line: number;
  name: string;
  /** The tool knows what is called, be it inside the repository or not. */
  known: boolean;
  /** It is a function, method or class of the repository, and not a parameter or variable that holds one. */
  inside: boolean;
  /** Its declarations, as `path:line`. */
  targets: string[];
}

export interface Truth {
  /** The files that were looked at. */
  files: string[];
  calls: TrueCall[];
  /** Those that lead to a file of the repository. */
  imports: [from: string, to: string][];
}
