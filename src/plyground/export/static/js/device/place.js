/** Where the app is. One host may serve several, each from its own folder. */

export const ROOT = new URL("../../", import.meta.url);

/** The name of this app's database, and of the channel between its windows. */
export const APP = `plyground ${ROOT.pathname}`;
