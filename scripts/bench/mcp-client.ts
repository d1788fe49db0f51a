import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { type Bench, EXECUTABLE } from "./timing.ts";

export interface McpServer extends AsyncDisposable {
  pid: number;
  /** Throws if the tool answers with an error. */
  call(name: string, given: Record<string, unknown>): Promise<void>;
}

/** A server with every tool, once it has listed them. */
export async function connectToServer({ root, env }: Bench): Promise<McpServer> {
  const client = new Client({ name: "claude-code", version: "1" });
  const transport = new StdioClientTransport({ command: EXECUTABLE, args: ["mcp", "--tools", "all"], cwd: root, env });
  await client.connect(transport);
  await client.listTools();
  return {
    pid: transport.pid!,
    async call(name, given): Promise<void> {
      const { isError, content } = await client.callTool({ name, arguments: given });
      if (isError) throw new Error(`${name} failed: ${JSON.stringify(content)}`);
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}
