import type { Problem } from "@mien/core";
import { type ComponentChildren, createContext, type VNode } from "preact";
import { useCallback, useContext, useState } from "preact/hooks";
import { problemOf } from "../server/api.ts";
import { Note } from "./note.tsx";

type Report = (problem: Problem | null) => void;

const Reporter = createContext<Report>(() => {});

/** Shows in words whatever fails in a control inside it, until the next thing is tried. */
export function Errors({ children }: { children: ComponentChildren }): VNode {
  const [problem, setProblem] = useState<Problem | null>(null);
  const reveal = useCallback((element: HTMLElement | null) => void element?.scrollIntoView({ block: "nearest" }), []);
  return (
    <Reporter.Provider value={setProblem}>
      {problem && (
        <div class="failure" ref={reveal}>
          <Note tone="error" problem={problem} onDismiss={() => setProblem(null)} />
        </div>
      )}
      {children}
    </Reporter.Provider>
  );
}

/** Gives a function that runs an action, and tells the nearest `Errors` if it fails. */
export function useAttempt(): (action: () => unknown) => Promise<void> {
  const report = useContext(Reporter);
  return useCallback(
    async (action) => {
      report(null);
      try {
        await action();
      } catch (error) {
        const problem = problemOf(error);
        if (!problem.code.endsWith("_CANCELLED")) report(problem);
      }
    },
    [report],
  );
}
