from django.urls import path
from rest_framework.routers import SimpleRouter

from termbank.api.concepts import Categories
from termbank.views import taxonomy
from termbank.views.concepts import lists

router = SimpleRouter()
router.register("categories", Categories, "api-category")

pages = [
    path("categories.css", taxonomy.stylesheet, name="category-colours"),
    path("termbase/categories/", lists.categories, name="categories"),
]
api = [
    *router.urls,
]
