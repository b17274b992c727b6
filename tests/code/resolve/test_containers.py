import pytest

from tests.code.edges import assert_edges

CASES = {
    "a.ts": """
        import { createContext, useContext } from 'react'
        import { container } from 'tsyringe'
        import { inject, InjectionToken, type InjectionKey } from 'framework'
        class Mail { send() {} }
        const KEY: InjectionKey<Mail> = Symbol(), TOKEN = new InjectionToken<Mail>('mail')
        const make = () => ({ mail: new Mail() })
        type Services = ReturnType<typeof make>
        let shared
        function services() { return (shared ??= make()) }  // => make
        function a() { container.resolve(Mail).send() }  // => Mail.send
        function b() { container.get<Mail>('mail').send() }  // => Mail.send
        function c() { inject(Mail).send() }  // => Mail.send
        function d() { inject(KEY)!.send() }  // => Mail.send
        function e() { inject(TOKEN).send() }  // => Mail.send
        function f({ mail }: Services) { mail.send() }  // => Mail.send
        function g() { services().mail.send() }  // => services, Mail.send
        const Context = createContext<Services | null>(null)
        function i() { useContext(Context)!.mail.send() }  // => Mail.send
        function h(cache) { cache.get(Mail).send(); Promise.resolve(Mail).send() }""",
    "a.js": """
        class Mail { send() {} }
        function routes({ mail }) { mail.send() }  // => Mail.send
        routes({ mail: new Mail() })  // => routes""",
    "a.php": """<?php
        namespace App;
        class Mail { function send() {} }
        function a() { app(Mail::class)->send(); }  // => Mail.send
        function b() { resolve(Mail::class)->send(); }  // => Mail.send
        function c() { app()->make(Mail::class)->send(); }  // => Mail.send
        function d() { \\App::make(Mail::class)->send(); }  // => Mail.send
        class P { function e() { $this->container->get(Mail::class)->send(); } }  // => Mail.send
        function f($cache) { $cache->get(Mail::class)->send(); }""",
    "a.py": """
        from fastapi import Depends
        class Mail:
            def send(self): ...
        def mailer():
            yield Mail()
        def a(mail=Depends(mailer)):  # => references:mailer
            mail.send()  # => Mail.send
        def b(container):
            container.resolve(Mail).send()  # => Mail.send
        def c(handlers):
            handlers.get(Mail).send()""",
    "A.java": """
        class Mail { void send() {} }
        class A { void a(Context c) { c.getBean(Mail.class).send(); } }  // => Mail.send""",
    "A.cs": """
        class Mail { public void Send() {} }
        class A { void F(IServiceProvider p) {
          p.GetRequiredService<Mail>().Send(); } }  // => Mail.Send""",
}


@pytest.mark.parametrize("path", CASES)
def test_a_service_has_the_class_that_was_asked_for(path):
    assert_edges({path: CASES[path]})
