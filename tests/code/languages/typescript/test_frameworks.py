import pytest

from openlore_gov.code import languages
from openlore_gov.code.extraction import extract
from tests.code.edges import assert_edges, assert_survives_damage

CART = "export class Cart { total() {} }\nexport function money(n) {}\nexport function item() {}"
NUXT = {
    "web/nuxt.config.ts": "export default defineNuxtConfig({ imports: { dirs: ['extra/**'] } })",
    "web/app/composables/cart.ts": """
        export const useCart = () => { function add() {}; return { add } }""",
    "web/app/composables/use-user.ts": "export default function () {}",
    "web/app/composables/deep/hidden.ts": "export function hidden() {}",
    "web/app/extra/deep/found.ts": "export function found() {}",
    "web/app/stores/till.ts": """
        export const useTill = defineStore('till', { actions: { open() {} } })""",
    "web/app/components/base/BaseButton.vue": "<template><b/></template>",
    "web/app/components/shop/Row.vue": "<template><b/></template>",
    "web/server/utils/db.ts": "export function query() {}",
    "web/shared/utils/money.ts": "export function money() {}",
}
VUEX = {
    "package.json": '{"dependencies": {"vuex": "4", "@vue/cli-service": "5"}}',
    "src/store/index.js": """
        import Vuex from 'vuex'
        import cart from '@/store/basket'
        export default new Vuex.Store({
          modules: { cart, plain: { actions: { ping() {} } } },
          mutations: { reset() {} },
          actions: { start({ commit, dispatch }) {
            commit('reset')  // => mutations.reset
            dispatch('cart/add')  // => actions.add
          } },
        })""",
    "src/store/basket.js": """
        const mutations = { push() {}, [CLEAR]() {} }
        const actions = { add(context) {
          context.commit('push')  // => mutations.push
          context.commit(CLEAR)  // => mutations.[CLEAR]
        } }
        export default { namespaced: true, actions, mutations }""",
}
CASES = {
    "Vue markup": {
        "cart.ts": CART,
        "Row.vue": "<script>export default { name: 'Row' }</script>",
        "A.vue": """
            <template>
              <!-- {{ item() }} --> item() <p title="item()" v-pre>{{ item() }}</p>
              <b @click.stop="pick">  // => references:pick
                {{ 1 < 2 ? money(1) : 'é' }}  // => money
              </b>
              <li v-for="(item, at) in carts" :key="item()"><br>
                {{ item.total() }}  // => Cart.total
              </li>
              <my-row #default="{ item }">{{ item() }}</my-row>  // => renders:Row.vue::
              <input v-focus>  // => references:vFocus
              <input @keyup="a = 1; save()">  // => save
              <input
                :a="1"
                :class="{ on: item() }">  // => item
            </template>
            <script setup lang="ts">
            import { ref } from 'vue'
            import { Cart, money, item } from './cart'
            import MyRow from './Row.vue'
            const carts = ref<Cart[]>([]), vFocus = () => {}
            function pick() {}
            function save() {}
            </script>""",
    },
    "Vue options": {
        "Row.vue": "<template><b/></template>",
        "A.vue": """
            <template>
              <b @click="save()" />  // => methods.save
              <b v-if="!total" />  // => reads:computed.total
              <Line @x="open()" />  // => setup.open, renders:Row.vue::
            </template>
            <script>
            import { defineComponent } from 'vue'
            import Row from './Row.vue'
            export default defineComponent({
              components: { Line: Row },
              setup() { function open() {}; return { open } },
              computed: { total() { return this.sum() } },  // => methods.sum
              methods: { sum() {}, save() {} },
            })
            </script>""",
    },
    "a component's instance": {
        "Row.vue": """<script setup>function open() {} function shut() {}
            defineExpose({ open })</script>""",
        "A.vue": """
            <template><Later /></template>  // => renders:Row.vue::
            <script setup lang="ts">
            import Row from './Row.vue'
            const Later = defineAsyncComponent(() => import('./Row.vue'))
            const row = ref<InstanceType<typeof Row> | null>(null)
            row.value?.open(); row.value?.shut()  // => open
            function heard() {}
            addEventListener('a', heard as EventListener)  // => references:heard
            </script>""",
    },
    "Svelte markup": {
        "cart.ts": CART,
        "Row.svelte": "<b/>",
        "A.svelte": """
            <script lang="ts">
            import { Cart, money, item } from './cart'
            import Row from './Row.svelte'
            let carts: Cart[] = []
            function pick() {} function tip() {} function load() {} function last() {}
            </script>
            <Row onclick={a ? pick : null} />  // => renders:Row.svelte::, references:pick
            <p use:tip>it's item() <!-- {item()} --></p>  // => tip
            {#each carts as item, at (item.id)}
              {item()} {item.total()}  // => Cart.total
            {:else}
              <p class="a {`}${money('}')}`}"></p>  // => money
            {/each}
            {#await load() then item}{item()}{:catch item}{item()}{/await}  // => load
            {#snippet row(item: Cart)}{item()}{/snippet}{@render row(1)}
            {#if a}{@const item = 1}{item()}{:else if last()}{/if}  // => last
            {item()}  // => item
            <style>p { color: last() }</style>""",
    },
    "Nuxt": {
        **NUXT,
        "web/app/pages/index.vue": """
            <template>
              <base-button />  // => renders:web/app/components/base/BaseButton.vue::
              <LazyShopRow :a="money()" />  // => money, renders:web/app/components/shop/Row.vue::
            </template>
            <script setup>
            import { found } from '#imports'
            const { add } = useCart()  // => useCart
            add(); hidden(); query()  // => useCart.add
            useUser(); found()  // => default, found
            useTill().open()  // => actions.open
            </script>""",
        "web/server/api/a.ts": "query(); money(); useCart()  // => query, money",
        "web/app/b.ts": """
            import { hidden } from '~/composables/deep/hidden'
            hidden()  // => hidden""",
        "other/a.ts": "useCart()",
    },
    "unplugin": {
        "vite.config.ts": """
            import Auto from 'unplugin-auto-import/vite'
            import Components from 'unplugin-vue-components/vite'
            export default { plugins: [Auto({ dirs: ['./src/use'] }), Components()] }""",
        "src/use/cart.ts": CART,
        "src/utils/other.ts": "export function other() {}",
        "src/components/shop/Row.vue": "<template><b/></template>",
        "src/A.vue": """<template>
            <Row :a="money(other())"/>  // => money, renders:src/components/shop/Row.vue::
            </template>""",
    },
    "Pinia": {
        "stores.ts": """
            import { defineStore } from 'pinia'
            export const useA = defineStore('a', {
              getters: { total: (state) => 1 },
              actions: { add() { return this.total } },  // => reads:getters.total
            })
            export const useB = defineStore('b', () => {
              function pay() {} function secret() {}
              return { pay }
            })""",
        "use.ts": """
            import { useA, useB } from './stores'
            import { mapActions } from 'pinia'
            const a = useA(), { pay, secret } = useB()
            a.add(); pay(); secret()  // => actions.add, pay
            function f() { mapActions(useB, { buy: 'pay' }).buy() }  // => pay""",
    },
    "Vuex": {
        **VUEX,
        "src/A.vue": """
            <template><b @click="add()" /></template>  // => actions.add
            <script>
            import { mapActions } from 'vuex'
            export default { methods: {
              ...mapActions('cart', ['add']),
              a() { this.$store.dispatch('start') },  // => actions.start
              b() { this.$store.dispatch('ping') },  // => modules.plain.actions.ping
              c() { editor.dispatch('start'); dispatch('start'); this.$store.commit('start') },
            } }
            </script>""",
    },
    "Zustand": {
        "a.ts": """
            import { create } from 'zustand'
            import { persist } from 'zustand/middleware'
            import { useShallow } from 'zustand/react/shallow'
            const useShelf = create<Shelf>()(persist((set, get) => ({
              items: [], clear() {},
              refill: () => get().clear(),  // => clear
            }), { name: 'shelf' }))
            function a() { const refill = useShelf((s) => s.refill); refill() }  // => refill
            function b() { const { refill } = useShelf(); refill() }  // => refill
            function c() { useShelf.getState().refill() }  // => refill
            function d() { useShelf(useShallow((s) => ({ go: s.refill }))).go() }  // => refill
            function e() { useShelf((s) => s.items).clear() }""",
        "b.ts": "import { create } from 'other'\ncreate(() => ({ go() {} })).getState().go()",
    },
    "Redux Toolkit": {
        "slice.ts": """
            import { createSlice, createAsyncThunk } from '@reduxjs/toolkit'
            const slice = createSlice({ name: 'cart', reducers: { add(state) {} } })
            export const { add } = slice.actions
            export const load = createAsyncThunk('cart/load', async () => {})""",
        "use.ts": """
            import { add, load } from './slice'
            dispatch(add()); dispatch(load())  // => reducers.add, load""",
    },
}


@pytest.mark.parametrize("name", CASES)
def test_edges(name):
    assert_edges(CASES[name])


def test_damaged_markup_is_read():
    assert_survives_damage({"A.vue": CASES["Vue markup"]["A.vue"]})


def test_an_expression_that_does_not_parse_is_reported_and_spoils_no_other():
    text = """<template><b :a="((" v-for="a) + in b">
        {{ f() }}  // => f
        </b></template><script>function f() {}</script>"""
    assert_edges({"A.vue": text})
    assert extract(languages.graph_dialect_of("A.vue"), text.encode())[0].has_errors


def test_markup_in_another_language_is_reported():
    text = b'<template lang="pug">b(@click="f")</template><script>function f() {}</script>'
    assert extract(languages.graph_dialect_of("A.vue"), text)[0].has_errors
