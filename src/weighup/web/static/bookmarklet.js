// Runs in a shop's tab, as one line. The page travels in the fragment of an address, since a shop's own
// policy may forbid its scripts to send anything, and may cut them off from a window that they open.
(async () => {
  const copy = document.documentElement.cloneNode(true);
  const twins = copy.querySelectorAll('option,input');
  // Markup holds what was chosen when the page loaded, not what is chosen now.
  document.querySelectorAll('option,input').forEach((one, at) => {
    const state = one.tagName === 'OPTION' ? 'selected' : 'checked';
    if (twins[at]) twins[at].toggleAttribute(state, one[state]);
  });
  const drop = (selector) => copy.querySelectorAll(selector).forEach((one) => one.remove());
  const packed = async () => {
    const zipped = new Blob(['<!doctype html>', copy.outerHTML]).stream().pipeThrough(new CompressionStream('gzip'));
    const bytes = new Uint8Array(await new Response(zipped).arrayBuffer());
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  };
  drop('svg path,iframe,input[type=password],img[src^="data:"]');
  // Browsers take an address of about a million characters.
  let page = await packed();
  for (const selector of ['style,script:not([type*=json])', 'script:not([type*="ld+json"])']) {
    if (page.length > 900000) { drop(selector); page = await packed(); }
  }
  if (page.length > 900000) return alert('This page is too large to collect. Save it with Ctrl+S, and drop the file on weighup.');
  const sent = new URLSearchParams({ title: document.title, url: location.href, packed: page });
  open('ORIGIN/collect#' + sent, '_blank', 'noopener,popup,width=520,height=640');
})();
// A browser would show a bookmark's value in place of the page.
void 0;
