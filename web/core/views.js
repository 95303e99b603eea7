/**
 * Each file in views/ adds its view here, under the value of the result's "view" key.
 * A view fills `root` and returns the page's headline.
 * @type {Record<string, (result: any, root: HTMLElement) => string>}
 */
const views = {};
