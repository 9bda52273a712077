// What is sent to the server, and what a pair looks like afterwards.

import * as list from "./spans.js";

const nameOf = ({ side, start, end }) => `${side} ${start} ${end}`;

/** A test for standing exactly at one of these places, which stays quick however many they are. */
function among(places) {
  const names = new Set(places.map(nameOf));
  return (place) => names.has(nameOf(place));
}

/** The body of a save. Unless the pair is `finished`, suggestions that nobody touched stay open. */
export function submission(work, finished) {
  const { pair } = work;
  const kept = work.spans.filter((span) => finished || span.status !== "suggested");
  const stays = among(work.spans);
  const gone = pair.suggestions.filter((term) => !stays(term));
  return {
    base: pair.base,
    follows: pair.follows ?? null,
    state: finished ? "reviewed" : "partly_reviewed",
    terms: list.toTerms(pair, kept),
    rejected: gone.map(list.placeOf),
    shown: pair.suggestions,
    model_version: pair.model_version,
    settles: pair.opinions.length > 0,
  };
}

/** The pair as it will be once the server has taken this save. */
export function asSaved(pair, { id, state, terms, rejected }) {
  const isDecided = among([...terms, ...rejected]);
  const suggestions = state === "reviewed" ? [] : pair.suggestions.filter((term) => !isDecided(term));
  return { ...pair, state, terms, suggestions, opinions: [], follows: id };
}

/** The pair as the server has it after turning a save down. */
export function standing({ pair, problem }) {
  const agreed = problem.details?.agreed;
  return agreed ? { ...pair, state: agreed.state, terms: agreed.terms, base: agreed.id, suggestions: [] } : pair;
}

/** Whether a version holds each decision of another. */
export function includes(version, { terms, rejected }) {
  const signatures = (of) => list.groupsOf(list.fromTerms([of])).map(list.signature);
  const own = new Set(signatures(version.terms));
  const overruled = rejected.some(among(version.terms));
  return !overruled && signatures(terms).every((each) => own.has(each));
}
