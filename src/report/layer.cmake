foreach(part IN ITEMS page.html page.css page.js)
  embed_text("${CMAKE_CURRENT_LIST_DIR}/page/${part}")
endforeach()
