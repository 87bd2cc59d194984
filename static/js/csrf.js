// The token is read at each request: pushed fragments are shared, so they hold none, and signing in changes it.
export const csrfHeader = () => ({ "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "" });

/** Django would prefer the form's own token to the header's, and it may be from before a sign-in. */
export function withoutToken(formData) {
  formData.delete("csrfmiddlewaretoken");
  return formData;
}
