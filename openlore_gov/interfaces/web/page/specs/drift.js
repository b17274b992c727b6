// The branch's findings together with the standing debt, which takes longer to find.
import { isCurrent, useAnswer } from "#page/answers.js";
import { signal, useEffect, useMemo } from "#page/libraries.js";
import { counted } from "#page/parts/basics.js";

/** @import { Finding } from "#page/shapes.js" */

/** The keys of what was acknowledged here since the debt was last found. */
export const acknowledged = signal(/** @type {string[]} */ ([]));

/** @param {Finding} finding What tells it from all others in the page. */
export const idOf = (finding) =>
  finding.isBehindAcknowledged ? `${finding.key}:older` : finding.key;

export function useDrift() {
  const [branch, debt, isFresh] = [useAnswer("drift"), useAnswer("debt"), isCurrent("debt")];
  const lost = useAnswer("already-false");
  const keys = acknowledged.value;
  useEffect(() => {
    if (isFresh && keys.length) acknowledged.value = [];
  }, [isFresh, keys]);
  const findings = useMemo(() => {
    // The debt has the lost names too, but comes much later.
    const rest = (debt.value?.findings ?? []).filter((each) => each.kind !== "contradiction");
    const older = [...(lost.value?.findings ?? []), ...rest].map((each) =>
      keys.includes(each.key) ? { ...each, isCleared: true } : each,
    );
    return merged(branch.value?.findings ?? [], older);
  }, [branch, debt, lost, keys]);
  const problems = [
    ...useBranchProblems(),
    branch.error && `This branch could not be checked: ${branch.error}.`,
    lost.error && !debt.error && `Lost names could not be checked: ${lost.error}.`,
    debt.error !== branch.error && debt.error && `Older drift could not be checked: ${debt.error}.`,
  ].flatMap((each) => each || []);
  const isWhole = [branch, debt, lost].every((each) => each.value || each.error);
  return { findings, problems, isWhole, advisory: debt.value?.advisory ?? 0 };
}

/** What the branch's findings do not tell. */
export function useBranchProblems() {
  const { unparsed = [], onlyStaged = 0 } = useAnswer("drift").value ?? {};
  const problems = unparsed.map(
    (path) => `The file \`${path}\` does not parse. Mend it before you answer its findings.`,
  );
  if (onlyStaged) {
    problems.push(
      `What is staged differs from your files, and has ${counted(onlyStaged, "finding")} of its own. ` +
        "Stage your files, or see `openlore drift --staged`.",
    );
  }
  return problems;
}

/**
 * Where both have a finding it is the branch's. If only that one is cleared, both are kept.
 * @param {Finding[]} own
 * @param {Finding[]} older
 */
function merged(own, older) {
  const byKey = new Map(own.map((each) => [each.key, each]));
  const others = older.flatMap((each) => {
    const known = byKey.get(each.key);
    if (!known) return [each];
    return known.isCleared && !each.isCleared ? [{ ...each, isBehindAcknowledged: true }] : [];
  });
  return [...byKey.values(), ...others];
}
