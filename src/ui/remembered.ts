/** Keeps the last answer about each object for as long as that object lives. */
export function remembered<Subject extends object, Settings extends unknown[], Answer>(
  compute: (subject: Subject, ...settings: Settings) => Answer,
): (subject: Subject, ...settings: Settings) => Answer {
  const known = new WeakMap<Subject, { settings: Settings; answer: Answer }>();
  return (subject, ...settings) => {
    const last = known.get(subject);
    if (last?.settings.every((setting, index) => setting === settings[index])) return last.answer;
    const answer = compute(subject, ...settings);
    known.set(subject, { settings, answer });
    return answer;
  };
}
