#ifndef TESTS_SUPPORT_FOLDER_H
#define TESTS_SUPPORT_FOLDER_H

/* Removes a folder and all that is in it, following no link. Gives 0 if it could. */
int remove_tree(const char *folder);

#endif
