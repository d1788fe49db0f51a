import { recordConclusion } from "../../tasks/sources.ts";
import type { Handler } from "../operation.ts";
import { openJournal } from "../tasks/open-journal.ts";
import { repoPathOf } from "../user-path.ts";
import { type Acknowledgement, acknowledge, renderAcknowledgement } from "./acknowledge.ts";

interface Input {
  path: string;
  summary: string;
  snippet?: string;
  thread?: string;
}

export function handlerFor({ isReview }: { isReview: boolean }): Handler<Input, Acknowledgement> {
  return {
    async run(context, input): Promise<Acknowledgement> {
      using journal = openJournal(context, input);
      const how = { isReview, mayReplace: context.reader !== undefined };
      return acknowledge(recordConclusion(journal, { ...input, path: repoPathOf(context, input.path), ...how }));
    },
    render: renderAcknowledgement,
  };
}
