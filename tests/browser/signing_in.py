def sign_in_as_gm(page, demo):
    """Through the link's page and the home page, it would cost each test two more pages."""
    site = page.request.get(demo["sign_in"])
    (token,) = (one["value"] for one in page.context.cookies(site.url) if one["name"] == "csrftoken")
    answer = page.request.post(demo["sign_in"], form={"csrfmiddlewaretoken": token}, max_redirects=0)
    assert answer.status == 302
