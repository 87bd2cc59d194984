// The token is read at each request: pushed fragments are shared, so they hold none, and signing in changes it.
const FIELD = "csrfmiddlewaretoken";
const token = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

export const csrfHeader = () => ({ "X-CSRFToken": token() });

// A form's own token may be from before a sign-in. It stays, as the form's one-time id: Django checks only the last.
document.addEventListener("formdata", ({ formData }) => formData.has(FIELD) && formData.append(FIELD, token()));
