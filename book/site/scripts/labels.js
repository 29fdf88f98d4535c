// Words that a template hands to the scripts, with their {fields} filled in.
export const fill = (label, fields) => label.replace(/\{(\w+)\}/g, (_, field) => fields[field]);

// A screen reader would announce the same words again if they were rewritten.
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
