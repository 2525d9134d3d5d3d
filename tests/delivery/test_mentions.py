import pytest

PAY, BILLING = "services/billing/pay.py", ["services/billing"]


@pytest.mark.parametrize(
    "prompt",
    [
        "tidy {root}/services/billing/pay.py",
        "fix the Dockerfile",
        "in `CODEOWNERS`",
        "pay.py(12,5): error",
        "see a/services/billing/pay.py",
    ],
)
def test_a_prompt_names_a_file(repo, claude, prompt):
    repo.write({f"services/billing/{name}": "x" for name in ("pay.py", "Dockerfile", "CODEOWNERS")})
    repo.record("memory", "m", "ZQ", paths=BILLING)
    assert "ZQ" in claude.prompt(prompt.format(root=repo.root)).context


def test_a_grep_glob_is_a_touch(repo, claude):
    repo.write({PAY: "x"})
    repo.record("memory", "m", "ZQ", paths=BILLING)
    assert "ZQ" in claude.before("Grep", pattern="x", glob="services/billing/*.py").text


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        *(
            (prompt, "shop")
            for prompt in ("帮我整理shop/cart.py这个文件", "shop/cart.py를 정리해줘", "cart.pyを直して")
        ),
        *(
            (prompt, "shop")
            for prompt in ("แก้shop/cart.pyให้หน่อย", "תקן בshop/cart.py", "【shop/cart.py:12】里")
        ),
        ("帮我整理shop/cart.py这个文件", "shop"),
        ("shop/cart.py를 정리해줘", "shop"),
        ("cart.pyを直して", "shop"),
        ("แก้shop/cart.pyให้หน่อย", "shop"),
        ("תקן בshop/cart.py", "shop"),
        ("【shop/cart.py:12】里", "shop"),
        ("shop/cart.py—it fails", "shop"),
        ("👉shop/cart.py", "shop"),
        ("shop/cart.py'de hata", "shop"),
        ("at run(shop/cart.py:3)", "shop"),
        ("file:shop/cart.py", "shop"),
        ("新建shop/new.py吧", "shop"),
        ("请看文档/说明.md的内容", "文档"),
        ("把说明.md改一下", "文档"),
        ("整理文档/设计里的图", "文档"),
        ("比较shop/cart.py和jobs/run.py的区别", "shop jobs"),
        ("shop/cart.py->jobs/run.py", "shop jobs"),
        ("修改jobs/任务/清理.py和@shop/cart.py", "shop jobs"),
        ("见https://example.com/shop/index.html的说明", ""),
        ("输入/输出", ""),
    ],
)
def test_a_path_is_found_whatever_touches_it(repo, claude, prompt, expected):
    files = (
        "shop/cart.py",
        "jobs/run.py",
        "jobs/任务/清理.py",
        "jobs/明.md",
        "文档/说明.md",
        "文档/设计/图.svg",
    )
    repo.write(dict.fromkeys(files, "x"))
    # No word of a prompt is in these scopes, so only a path can bring a record.
    for number, folder in enumerate(("shop", "jobs", "文档")):
        repo.record("memory", f"m{number}", f"ZQ{number}", paths=[f"{folder[0]}*{folder[-1]}/**"])
    context = claude.prompt(prompt).context
    assert [
        folder for n, folder in enumerate(("shop", "jobs", "文档")) if f"ZQ{n}" in context
    ] == expected.split()
