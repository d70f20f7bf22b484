// The page is whole without this script, which only adds the filters.

const form = /** @type {HTMLFormElement} */ (document.querySelector('.filters'));
const output = /** @type {HTMLOutputElement} */ (form.querySelector('output'));
const sections = [.../** @type {NodeListOf<HTMLDetailsElement>} */ (document.querySelectorAll('.section'))];
const startsOpen = new Set(sections.filter((section) => section.open));

/** @type {WeakMap<Element, string>} */
const texts = new WeakMap();

/** @param {Element} element */
function textOf(element) {
  const text = texts.get(element) ?? (element.textContent ?? '').toLowerCase();
  texts.set(element, text);
  return text;
}

function filter() {
  const fields = new FormData(form);
  const text = String(fields.get('text')).trim().toLowerCase();
  const state = String(fields.get('state'));
  const origins = fields.getAll('origin').map((origin) => `.test [data-origin="${origin}"]`);
  const isFiltered = Boolean(text || state || origins.length);
  let [shown, all] = [0, 0];
  for (const section of sections) {
    const isNamed = textOf(section.children[0] ?? section).includes(text);
    let hasAny = false;
    for (const item of /** @type {NodeListOf<HTMLElement>} */ (section.querySelectorAll('.row, .problem'))) {
      const isShown =
        (isNamed || textOf(item).includes(text)) &&
        (!state || item.matches(state)) &&
        (!origins.length || item.querySelector(origins.join()) !== null);
      item.hidden = !isShown;
      hasAny ||= isShown;
      if (item.matches('.row')) {
        shown += Number(isShown);
        all += 1;
      }
    }
    section.hidden = isFiltered && !hasAny;
    // Opening thousands of rows at once would freeze the page.
    section.open = isFiltered ? shown <= 300 || section.open : startsOpen.has(section);
  }
  output.value = isFiltered ? `${shown} of ${all} rows` : '';
}

form.addEventListener('input', filter);
form.addEventListener('submit', (event) => event.preventDefault());
document.addEventListener('click', ({ target }) => {
  const row = target instanceof HTMLAnchorElement ? document.getElementById(target.hash.slice(1)) : null;
  if (row?.hidden) {
    form.reset();
    filter();
  }
  row?.closest('details')?.setAttribute('open', '');
});
form.hidden = false;
