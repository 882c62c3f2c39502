<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="1ad4c4cf" kind="exception" delay-ms="0">
    <Message>ValueError: Not an absolute path: -</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>menuitem:File</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "File"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>File/menuitem:Open_Another_Notebook</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Open Another Notebook..."</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Open_Notebook</Window>
    <Component>button:Add</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Add"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Add_Notebook</Window>
    <Component>textbox:Folder</Component>
    <Action>type</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>textbox "Folder:"</Value></Property>
      <Property><Name>Text</Name><Value>-1</Value></Property>
      <Property><Name>TextClass</Name><Value>negative</Value></Property>
    </Attributes>
  </Step>
</Testcase>
