// A value that a field accepts, so that its form can be sent.

const BY_KIND = [
  [/password/, "Quince-marmot-42!"],
  [/e-?mail/, "otter@marmot.test"],
  [/datetime-local/, "2024-02-29T12:30"],
  [/\b(url|website|homepage)\b/, "http://marmot.test/"],
  [/\b(tel|phone|mobile)\b/, "2025550143"],
  [/\b(date|birthday|dob)\b/, "2024-02-29"],
  [/\btime\b/, "12:30"],
  [/^month/, "2024-02"],
  [/^week/, "2024-W09"],
  [/^color/, "#3366cc"],
  [/\b(zip|postal|postcode)\b/, "12345"],
  [/\byear\b/, "2024"],
  [/\b(number|numeric|decimal|amount|price|quantity|qty|age|count)\b/, "7"],
];

// Text for the patterns that forms really have: classes, groups, choices and counts.
function fitting(pattern) {
  const tokens = pattern.match(/\\[pP]\{.*?\}|\\.|\[(?:\\.|[^\]])*\]|\((?:\?<\w+>|\?<?[:=!])?|\{\d+,?\d*\}\??|[*+?]\??|[^]/g);
  const group = () => {
    const parts = [];
    let isFirstChoice = true;
    for (let token; (token = tokens.shift()) && token !== ")"; ) {
      const inner = token[0] === "(" ? group() : undefined;
      isFirstChoice &&= token !== "|";
      if (!isFirstChoice || /^([$^]|\\b|\(\?<?[=!])$/.test(token)) continue;
      const times = { "*": 0, "?": 0, "+": 1, "{": parseInt(token.slice(1)) }[token[0]];
      if (times >= 0) parts.push((parts.pop() ?? "").repeat(Math.min(times, 200)));
      else parts.push(inner ?? [..."mM7-_. ", ...token].find((one) => new RegExp(`^${token}$`, "u").test(one) || token === `\\${one}`) ?? "");
    }
    return parts.join("");
  };
  return group();
}

const samples = new WeakMap();

// Empty where any word will do.
function sampleFor(field, name) {
  if (!samples.has(field)) {
    const hints = [field.type, field.inputMode, field.autocomplete, field.name, field.className, name].join(" ");
    const words = hints.replace(/([a-z])([A-Z])|_/g, "$1 $2").toLowerCase();
    const kinds = [field.type, words].map((text) => BY_KIND.find(([kind]) => kind.test(text))?.[1]);
    const sized = (text) => text.padEnd(field.minLength, "m").slice(0, field.maxLength < 0 ? undefined : field.maxLength);
    const isBounded = field.minLength > 3 || (field.maxLength >= 0 && field.maxLength < 12);
    const candidates = [...kinds, isBounded || field.pattern ? "marmot" : undefined].filter(Boolean).map(sized);
    const takesAnyWord = candidates.length === 0;
    try {
      candidates.push(field.min, field.max, field.pattern && fitting(field.pattern), field.placeholder);
    } catch {
      // The browser ignores a pattern that is no regular expression.
    }
    const probe = Object.assign(field.cloneNode(), { required: false });
    const fits = (value) => ((probe.value = value), probe.value === value && probe.validity.valid);
    samples.set(field, takesAnyWord ? "" : (candidates.find((value) => value && fits(value)) ?? ""));
  }
  return samples.get(field);
}
