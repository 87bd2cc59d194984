{% load static %}// Shows notices, and opens their page. It handles no request, so it can never serve an old page.
addEventListener("install", () => skipWaiting());

function read(event) {
  try {
    return event.data.json() ?? {};
  } catch {
    return {};
  }
}

// Safari ends a subscription whose pushes show nothing, so even one that cannot be read is shown.
addEventListener("push", (event) => {
  const { title, body, page = "/", tag } = read(event);
  const options = { body, tag, renotify: Boolean(tag), icon: "{% static 'icons/192.png' %}", data: { page } };
  event.waitUntil(registration.showNotification(title || location.host, options));
});

async function show(page) {
  const { href } = new URL(page, location.origin);
  const windows = await clients.matchAll({ type: "window", includeUncontrolled: true });
  // Only a combat's page follows what has happened since it was opened.
  const open = /^\/(play|combats)\//.test(page) && windows.find((one) => one.url.split("#")[0] === href);
  return open ? open.focus() : clients.openWindow(href);
}

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data.page));
});
